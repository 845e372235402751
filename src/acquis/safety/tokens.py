"""Credentials that their issuer marks with a prefix, which leaves no doubt."""

from acquis.safety.signs import Sign

_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=%[0-9A-F]{2}))"  # also after `\n` and `%3D`
_RANDOM = r"(?=[\w-]{0,40}[A-Z0-9])"  # as opposed to a-long-name-with-dashes
_PLATFORMS = (
    "NRAK-", "sq0atp-", "sq0csp-", "pscale_tkn_", "pscale_pw_", "pscale_oauth_", "glc_", "pul-", "pnu_",
    "nvapi-", "tvly-", "lsv2_", "pcsk_", "xkeysib-", "ops_ey", "fo1_", "fm2_", "dt0c01.", "sqp_", "squ_",
    "hvb.", "rdme_", "shippo_live_", "shippo_test_", "CLOJARS_", "glagent-", "glcbt-", "gloas-", "glsoat-",
)  # fmt: skip

# Each shape ends greedily, so that no tail of a longer token is left behind.
TOKENS = {
    "GitHub token": Sign(
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}",
    ),
    "GitLab token": Sign(("glpat-", "gldt-", "glrt-", "glptt-"), r"gl(?:pat|dt|rt|ptt)-[\w-]{20,}"),
    "AWS key": Sign(("akia", "asia"), rf"{_START}A[KS]IA[A-Z0-9]{{16,}}"),
    "Google key": Sign(
        ("aiza", "ya29.", "gocspx-"), r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}"
    ),
    "Slack token": Sign(("xox", "xapp-"), r"(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,}"),
    "Stripe key": Sign(
        ("k_live_", "k_test_", "whsec_"),
        rf"{_START}(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{{16,}}",
    ),
    "model API key": Sign(
        ("sk-", "gsk_", "xai-", "pplx-", "hf_", "r8_"),
        rf"{_START}(?:sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{{20,}}|[A-Za-z0-9]{{20}}[\w-]*"
        r"|(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{32,})"
        rf"|(?:gsk_|xai-|pplx-|hf_|r8_)[A-Za-z0-9]{{30,}})",
    ),
    "registry token": Sign(
        ("npm_", "pypi-", "dckr_pat_", "rubygems_"),
        r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}|rubygems_[a-f0-9]{40,}",
    ),
    "service token": Sign(
        ("_v1_", "shp", "hvs.", "lin_api_", "sbp_", "sb_secret_", "glsa_", "sntry", "tskey-",
         "dapi", "atatt", "pmak-", "ntn_", "figd_", "nfp_", "dp.pt.", "dp.st."),
        rf"{_START}(?:(?:do[opr]_v1_|shp(?:at|ca|pa|ss)_|sbp_|dapi)[a-f0-9]{{32,}}"
        rf"|(?:hvs\.|lin_api_|sb_secret_|glsa_|sntry[su]_|tskey-|ATATT|PMAK-|ntn_|figd_|nfp_"
        rf"|dp\.[ps]t\.){_RANDOM}[\w=-]{{28,}})",
    ),
    "platform token": Sign(
        tuple(prefix.lower() for prefix in _PLATFORMS),
        rf"{_START}(?:{'|'.join(_PLATFORMS).replace('.', '[.]')})"
        r"(?=[\w-]{0,30}\d)(?=[\w-]{0,20}[A-Za-z0-9]{16})[\w=+/-]{20,}(?:\.[A-Z0-9]{20,})?",
    ),
    "SendGrid key": Sign(("sg.",), r"SG\.[\w-]{16,32}\.[\w-]{16,}"),
    "Telegram token": Sign((":aa",), r"(?<!\d)\d{8,10}:AA[\w-]{30,}"),
    "JWT": Sign(
        ("eyj",), r"(?:(?<![\w-])|(?<=\\n)|(?<=%3D))eyJ[\w-]{8,}+\.[\w-]{2,}+(?:\.[\w-]++)++"
    ),
    "webhook": Sign(
        ("hooks.slack.com/", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|discord(?:app)?\.com/api/webhooks)"
        r"/(?P<value>[\w/-]{24,})",
    ),
    "private key": Sign(("age-secret-key-",), r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
}  # fmt: skip
