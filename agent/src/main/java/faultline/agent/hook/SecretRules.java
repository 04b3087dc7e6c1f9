package faultline.agent.hook;

/**
 * What counts as a secret. docs/secrets.md says the same in words.
 *
 * <p>The binary compiles this file in and reads its string literals, so that both languages follow one set of rules.
 * Keep to plain literals, and to the patterns that both Java and Rust's regex crate know.
 */
final class SecretRules {
    /** Found in the name of a secret, once that is spelled LIKE_THIS. */
    static final String SECRET_NAME = "(PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|CREDENTIAL"
            + "|(API|ACCESS|PRIVATE|SECRET|SIGNING)KEY|(STORE|KEY)PASS|_PWD?"
            + "|(^|_)(KEY|PASS|AUTH|AUTHORIZATION|BEARER|JWT|PAT|DSN|COOKIE|WEBHOOK|CRED|PSW))S?\\d*(_|$)";

    /** Found in a name that only says something about a secret, or means another kind of key. */
    static final String PLAIN_NAME = "_(FILE|PATH|DIR|SOCK|HOST|ENDPOINT|NAME|USER|USERNAME|ALIAS|TYPE|MODE|METHOD"
            + "|PROVIDER|ALGORITHM|ISSUER|AUDIENCE|ENABLED|TTL|TIMEOUT|EXPIRY|EXPIRATION|LENGTH|SIZE)$"
            + "|(TOKEN|AUTH|KEY|JWT)\\w*_UR[IL]$|(PROJECT|CACHE|PUBLIC|CONFIG|PARTITION|SORT)_KEY(_\\d+)?$";

    /** A value that text holds by chance: a short one, a small number, or a usual default. */
    static final String ORDINARY_VALUE = "(?i)^(.{0,5}|[a-z]{6,7}|[\\d.]{6,7}|[*x]+|password|postgres|changeit|changeme"
            + "|disabled|required|optional|undefined|localhost|anonymous|production|development)$";

    /** A value that may also be a word in a class's name. It is masked only where it stands alone. */
    static final String WORD = "^[A-Za-z][a-z]{0,14}$";

    /** A name and its value among the options of a command, or in a connection string. */
    static final String ASSIGNMENT = "(?:^|[\\s;&?\"'])(?:-[DP]|--)?([\\w.-]+)=(\"[^\"]*\"|'[^']*'|[^\\s;&\"']+)";

    /** Pairs of a lower-case hint, without which the pattern is not tried, and a pattern whose group is the secret. */
    static final String[] SHAPES = {
        "://", "://[^\\s/:\"'<>]*:([^\\s/?\"'<>]+)@",
        "jdbc:oracle:", "jdbc:oracle:\\w+:\\w+/([^\\s@]+)@",
        "password=", "(?i)[?&;]\\w*password=([^\\s&;\"'<>\\]]+)",
        "pwd=", "(?i)[?&;]pwd=([^\\s&;\"'<>\\]]+)",
        "token=", "(?i)[?&;](?:access_|private_|refresh_|auth_|api_)?token=([\\w.~%+/=-]{16,})",
        "key=", "(?i)[?&;](?:api_?|account|sharedaccess)key=([\\w.~%+/=-]{16,})",
        "secret=", "(?i)[?&;]\\w*secret=([\\w.~%+/=-]{8,})",
        "bearer ", "(?i)\\bbearer ([\\w.~+/=-]{20,})",
        "basic ", "(?i)authorization\\W{1,5}basic ([a-z0-9+/=]{8,})",
        "private key", "-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([A-Za-z0-9+/=\\r\\n \\\\]{16,})",
        "eyj", "\\b(eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]*)",
        "gh", "(gh[pousr]_[A-Za-z0-9]{30,})",
        "github_pat_", "(github_pat_\\w{30,})",
        "glpat-", "(glpat-[\\w-]{20,})",
        "akia", "(AKIA[A-Z0-9]{16})",
        "asia", "\\b(ASIA[A-Z0-9]{16})\\b",
        "aiza", "(AIza[\\w-]{35})",
        "ya29.", "(ya29\\.[\\w-]{30,})",
        "xox", "(xox[abeprs]-[A-Za-z0-9-]{10,})",
        "hooks.slack.com", "hooks\\.slack\\.com/services/([\\w/]{20,})",
        "k_live_", "([sr]k_live_[A-Za-z0-9]{16,})",
        "k_test_", "([sr]k_test_[A-Za-z0-9]{16,})",
        "sk-", "\\b(sk-(?:(?:proj|ant|svcacct)-[\\w-]{20,}|[A-Za-z0-9]{32,}))",
        "sg.", "\\b(SG\\.[\\w-]{22}\\.[\\w-]{43})",
        "npm_", "(npm_[A-Za-z0-9]{36,})",
        "pypi-", "(pypi-AgE[\\w-]{50,})",
        "dckr_pat_", "(dckr_pat_[\\w-]{20,})",
        "hvs.", "\\b(hvs\\.[\\w-]{24,})",
        "hf_", "\\b(hf_[A-Za-z0-9]{34,})",
    };

    private SecretRules() {
    }
}
