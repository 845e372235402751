"""Words that are about nothing: grammar and courtesy, in the languages that prompts come in.

Published stop lists will not do. They also hold the words for value, state, name and time.
"""

# By the name of the language's Snowball stemmer.
BY_LANGUAGE = {
    "german": """
        aber alle alles als also am an auch auf aus bei beim bin bis bitte da damit danke dann das
        dass dein dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort
        du durch ein eine einem einen einer eines einmal er es etwas für gibt habe haben hast hat
        hier ich ihr im immer in ins ist ja jetzt kann kannst kein keine keinen können mach machen
        mal man mehr mein meine mich mir mit muss müssen nach nein nicht nichts nie noch nochmal nun
        nur ob oder ohne schon sehr sein seine sich sie sind so soll sollte über um und uns unser
        unter vom von vor war warum was weil welche wenn wer werden wie wieder will wir wird wo
        wurde zu zum zur
    """,
    "spanish": """
        ahora al algo antes aqui aquí así cada como cómo con cual cuál cuando cuándo de debe del
        desde después donde dónde el él ella ellos en entonces entre era eres es esa ese eso esta
        está están estar estas este esto estos estoy favor fue gracias ha hace hacer han hasta hay
        haz he la las le les lo los mas más me mi mis mucho muy nada necesito ni no nos nuestro
        nunca otra otro para pero por porque puede puedes puedo que qué quien quiero se ser si sí
        siempre sin sobre solo sólo son su sus también te tengo tiene toda todas todo todos tu un
        una unas uno unos vez ya yo
    """,
    "portuguese": """
        agora ainda antes ao aos apenas aqui as às até cada com como da das de depois deve do dos
        ela ele eles em então entre essa esse esta está estão este estou eu faça favor faz fazer foi
        há isso isto já mais mas me meu minha muito na nada nao não nas no nos nós nosso num numa
        nunca obrigado onde os ou outra outro para pela pelo pode por porque posso pra preciso qual
        quando que quem quero são se sem sempre ser seu sim só sobre sua também tem tenho toda todas
        todo todos tudo um uma vez voce você
    """,
    "italian": """
        adesso agli ai al alla alle anche ancora che chi ci come con cosa così da dal dalla degli
        dei del dell della delle dello deve di dopo dove ed essere fai fare favore gli già grazie ha
        hai hanno ho il in io la le lo ma mai mi mia mio molto ne nei nel nell nella nelle noi non
        nostro ogni per perché però più posso può puoi qua quale quando quella quello questa queste
        questi questo qui se sempre senza si sì sia solo sono su sua sui sul sulla suo ti tra tutte
        tutti tutto un una uno voglio
    """,
    "french": """
        afin alors après au aucun aussi autre aux avant avec avoir bien ca ça car ce ceci cela ces
        cet cette chaque chez comme comment dans de déjà depuis des dois doit donc dont du elle
        elles en encore entre est et était été être faire fais fait faut ici il ils jamais je la là
        le les leur leurs lors lui ma maintenant mais même merci mes moi mon ne ni non nos notre
        nous on ont ou où oui par parce pas peut peux plaît plus pour pourquoi qu quand que quel
        quelle qui quoi rien sa sans se ses si son sont sous stp suis sur svp ta te tes toi ton
        toujours tous tout toute toutes très tu un une vers veux vos votre vous
    """,
    "dutch": """
        aan al alle alleen alles als alsjeblieft altijd ben bij daar dan dat de deze die dit doe
        doen door dus een en er even geen graag had heb hebben heeft het hier hij hoe iets ik in is
        ja je jij kan kun kunnen maar me meer met mij mijn moet moeten na naar nee niet nog nooit nu
        of om omdat onder ons onze ook op opnieuw over te toch tot uit van veel voor waar waarom
        wanneer want was wat we weer wel welke wij wil worden wordt zal ze zich zijn zo zonder zou
    """,
    "swedish": """
        alla alltid allt att av bara blir de dem den denna det detta dig din du där efter eller en
        ett finns från för gör göra ha han har hon hur här igen inga ingen inte ja jag kan man med
        men mig min mitt mot mycket måste nej nu när något och också om oss på sig sin ska skulle
        som så tack till under utan vad var vara varför vi vid vill är över
    """,
    "danish": """
        af aldrig alle altid at bare blev bliver de dem den denne der det dette dig din du efter
        eller en er et for fra gør han har hun hvad hvis hvor hvordan hvorfor igen ikke ind ja jeg
        kan kun man med meget men mig min når nej noget nu og også om op os på sig skal som så tak
        til ud uden var ved vi vil være
    """,
    "norwegian": """
        aldri alle alltid at av bare ble blir de deg dem den denne der det dette din du eller en er
        et etter for fra gjør han har hun hva hvis hvor hvordan hvorfor igjen ikke inn ja jeg kan
        man med meg men min må når nei noe nå og også om opp oss på seg skal som så takk til ut uten
        var ved vi vil være
    """,
    "finnish": """
        aina ei eikä en että he hän ilman ja jo joka jos jotka kaikki kanssa kiitos koska kuin kun
        me miksi mikä minä missä miten mitä mutta myös ne niin nyt ole olen oli olla on ovat se sen
        siis sinä sitten sitä tai taas tämä tämän tässä tätä uudelleen vaan vai vain vielä voi voitko
    """,
    "polish": """
        aby albo ale bardzo bez bo by być był była było chcę co czy dla dlaczego do dzięki gdy gdzie
        go ich ja jak jako je jego jej jest jeszcze jeśli już kiedy która które który lub ma mam mi
        mnie może możesz można mój na nad nie nigdy od oraz po pod proszę przed przez przy raz się są
        ta tak także te tego tej ten teraz też to trzeba tu tylko tym we więc wszystkie wszystko za
        zawsze ze znowu zrób że żeby
    """,
    "czech": """
        aby ale ani ano bez by byl být co do ho jak jako je jeho jen jestli ještě jsem jsme jsou již
        kde kdy když která které který mi mít má můžeš na nad ne nebo není nikdy od po pod pokud pro
        prosím proč před při se si ta tak také tato ten tento teď to toho tohle toto už ve vše vždy
        za ze znovu že
    """,
    "romanian": """
        acest aceasta această acum al ale am are asta au ca care ce cu cum când că da dacă dar de
        din doar după el este eu fi fost fără la le lui mai nu pe pentru poate poți prin rog sau se
        si sunt să te toate tot trebuie un unde unei unui în și
    """,
    "turkish": """
        ama artık bana ben beni bir biraz biz bu bunu burada böyle da daha de değil diye en evet
        gibi hayır hem hep her hiç ile ise için kadar ki lütfen mi misin mu mü mı mısın nasıl ne
        neden nerede olan olarak onu sadece sen sonra tekrar tüm var ve veya ya yap yine yok çok
        çünkü önce şey şimdi şu
    """,
    "indonesian": """
        ada adalah agar akan anda apa apakah atau bagaimana banyak belum bisa bukan dalam dan dapat
        dari dengan di dia hanya harus ini itu jadi jangan jika juga kalau kami kamu karena ke kenapa
        kita lagi lebih masih oleh pada saat saja saya sebagai sebelum sebuah sekarang selalu semua
        setelah sudah tanpa tapi tidak tolong untuk yang
    """,
    "russian": """
        без бы был была были было быть вам вас весь во вот все всегда всех всё вы где да давай даже
        для до его ее если есть еще ещё её же за зачем здесь из или им их как какие какой когда
        которая которые который кто ли меня мне мной может можешь можно мой мы на над надо нам нас
        наш не нет ни никогда но ну нужно об он она они оно опять от очень перед по под пожалуйста
        пока после потом потому почему при про раз сделай себя сейчас снова со спасибо так также там
        тебе тебя теперь то того тоже только тут ты уже чем через что чтобы эта эти это этого этой
        этом этот эту
    """,
    "greek": """
        αλλά αν από αυτά αυτή αυτό αυτός για γιατί δεν εγώ εδώ είναι εσύ ένα ένας έχει θα και κάνε
        μας με μετά μη μην μια μου μπορείς να ναι ξανά οι όλα όταν ότι όχι παρακαλώ που πρέπει πριν
        πως πώς σε σου στα στη στην στις στο στον τα τη την της τι τις το τον του τους των τώρα
    """,
    "arabic": """
        أن أنا أنت أو أي إذا إلى إن الآن التي الذي الى ان او بعد بين ثم ذلك شكرا على عن عند غير فضلك
        في قبل قد كان كل كيف لا لكن لم لماذا لن ما ماذا مع من نعم هذا هذه هل هنا هو هي يجب يمكن
    """,
    "persian": "آن از است اما اگر این با باید برای به تا در را شده لطفا ما من هم هر چرا چه که یا یک",
    "hindi": """
        अब आप इस इसे उस एक और कर करना करें करो का कि की कृपया के कैसे को क्या क्यों जब जो तो था नहीं
        ने पर फिर भी में मुझे मैं यह या रहा लिए वह सभी से हम ही है हैं हो
    """,
    # These have no stemmer.
    "ukrainian": """
        або але без би будь був була було бути вже ви вона вони воно все всі від він де для до дякую
        за завжди зараз знову його коли ласка мене мені ми може можеш можна на навіщо не ні ніколи
        по потрібно при про під після та так також ти треба тут тільки це цей цього ця ці чи чому ще
        що щоб як яка який якщо які із їх її
    """,
    "vietnamese": """
        bạn bị cho các cái cần có của cũng giúp gì hãy khi không là làm lại mà một nhưng những nào
        này nó nếu phải rồi sao sẽ thì thể trong trên tôi tại từ và vào vì về với đang đã đó được để
    """,
}

# Also a word or a command in English, so no sign of another language.
ALSO_ENGLISH = """
    ai ale also alt am an are as at bare ben bin ble by ca car care ci com come comment cum da die
    dig dir dit do doe doit dont door dove du ed em encore era es even fare favor fi for go ha had
    hast hat hay he hem her hoe ile in ini inn io is jest li man me mem men met min mitt no nog non
    num nun of on op os over par per plus pod pour pro sans sig sin so solo son su tack ten till to
    todo todos ton tot under vain van var vi want war was we will yap
"""
# Also an abbreviation or a name in English, so only half a sign.
ABBREVIATIONS = """
    ada als ani att aux biz chi con dal dan das dat deg del dell dem den der des det dia din dos est
    fra han har hon hun ind ins kan las les los mach mal mas med meg mes mig mir mis mit mon mot
    nada nas nos ole ons oss para pas qua que seg sem sen ser ses sim som sui sus tem tes til uno
    uns vers vid von wat yang
"""
