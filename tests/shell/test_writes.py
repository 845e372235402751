"""The files that a line writes are told from those that it reads or mentions."""

import pytest

from acquis.shell import commands
from acquis.shell.writes import files_written


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("make < in > a 2>> b &> c >| d >& e 2>&1 >&- > /dev/null", "a b c d e"),
        ("cat > a <<E\nx > b\nE", "a"),
        ("{ x; } > a; for x in y; do z; done >> b; > c", "a b c"),
        ("x | sudo tee -a a b > /dev/null", "a b"),
        ("sed -i s/x/y/ a b", "a b"),
        ("sed -i '' -e s/x/y/ -e s/y/z/ a", "a"),
        ("sed -Ei.before s/x/y/ a; sed --in-place --expression=s/x/y/ b", "a b"),
        ("sed -n 1p a; sed -e s/i/y/ a; sed -f i.sed a", ""),
        ("perl -pi -e s/x/y/ a; perl -0pi.bak -e s/x/y/ b; perl -i -pe s/x/y/ c", "a b c"),
        ("perl -Mstrict -Ilib -ne print a", ""),
        ("cp -r a b; mv -f c d", "b d"),
        ("cp x/a y/; cp a b z; mv -t w x/c; cp x/d .", "y/a z/a z/b w/c d"),
        ("cd web && echo > a && (cd ../api; echo > b) && echo > /c > ~/d", "web/a api/b /c ~/d"),
        ("bash -c 'cd web; sed -i s/x/y/ *.js'", "web/*.js"),
        ("echo > $OUT; cd $DIR; echo > a; cd -; echo > b", ""),
        ("find . -exec sed -i s/x/y/ {} +; x > >(y); echo 'a > b'; [[ a > b ]]; cp a", ""),
    ],
)
def test_files_written(line, files):
    assert files_written(commands(line)) == files.split()
