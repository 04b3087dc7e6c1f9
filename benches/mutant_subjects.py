"""The libraries of the mutant study: JUnit 5 suites, cut down to their quick tests that stay off the network."""

from subjects import JUNIT_4, JUNIT_5, Subject

TESTING = (*JUNIT_5, "org.junit-pioneer:junit-pioneer:1.9.1")
LANG = "org.apache.commons:commons-lang3:3.14.0"
LOGGING = "commons-logging:commons-logging:1.3.2"
MOCKITO = "org.mockito:mockito-inline:4.11.0"

# The model is measured on these, and never trained on them.
MEASURED = (
    Subject(
        "geometry",
        "org.apache.commons:commons-geometry-core:1.0",
        TESTING,
        ("org.apache.commons:commons-numbers-core:1.0",),
    ),
    Subject(
        "text",
        "org.apache.commons:commons-text:1.12.0",
        (
            *TESTING,
            MOCKITO,
            "org.assertj:assertj-core:3.25.3",
            "commons-io:commons-io:2.16.1",
            "org.apache.commons:commons-rng-simple:1.5",
            "org.openjdk.jmh:jmh-core:1.37",
        ),
        (LANG,),
        includes=("**/similarity/*Test", "**/diff/*Test", "**/matcher/*Test", "**/AlphabetConverterTest"),
    ),
    Subject(
        "io",
        "commons-io:commons-io:2.16.1",
        (
            *TESTING,
            MOCKITO,
            LANG,
            "com.google.jimfs:jimfs:1.3.0",
            "commons-codec:commons-codec:1.16.1",
            "org.openjdk.jmh:jmh-core:1.37",
        ),
        includes=(
            "**/Filename*Test",
            "**/EndianUtilsTest",
            "**/HexDumpTest",
            "**/IOCaseTest",
            "**/ByteOrderMarkTest",
            "**/input/Bounded*Test",
            "**/input/CharSequenceReaderTest",
            "**/input/ReversedLinesFileReader*Test",
            "**/input/SequenceReaderTest",
            "**/input/XmlStreamReader*Test",
            "**/input/buffer/*Test",
            "**/output/ByteArrayOutputStreamTest",
            "**/output/WriterOutputStreamTest",
        ),
    ),
    Subject(
        "jexl",
        "org.apache.commons:commons-jexl3:3.4.0",
        (
            *TESTING,
            LANG,
            "com.google.code.gson:gson:2.11.0",
            "com.googlecode.concurrentlinkedhashmap:concurrentlinkedhashmap-lru:1.4.2",
        ),
        (LOGGING,),
        includes=tuple(
            f"**/{name}Test"
            for name in [
                "ArithmeticOperator",
                "ArrayAccess",
                "ArrayLiteral",
                "Assign",
                "BitwiseOperator",
                "Block",
                "DoWhile",
                "ForEach",
                "If",
                "Lambda",
                "MapLiteral",
                "Method",
                "Range",
                "SetLiteral",
                "ShiftOperator",
                "SideEffect",
                "TryCatchFinally",
                "Var",
                "While",
            ]
        ),
    ),
)

# Two bear the names of their older selves in Defects4J, so that `eval` keeps them out of those projects' folds.
TRAINING = (
    Subject(
        "Cli",
        "commons-cli:commons-cli:1.9.0",
        (*TESTING, MOCKITO, "commons-io:commons-io:2.16.1"),
        excludes=("**/Abstract*", "**/ConverterTests", "**/OptionTest", "**/HelpFormatterTest"),
    ),
    Subject(
        "Codec",
        "commons-codec:commons-codec:1.17.0",
        (*TESTING, LANG, "org.hamcrest:hamcrest:2.2", "commons-io:commons-io:2.16.1"),
        includes=(
            "**/language/*Test",
            "**/net/*Test",
            "**/binary/Base16Test",
            "**/binary/Base32Test",
            "**/binary/BinaryCodecTest",
            "**/digest/Murmur*Test",
        ),
        excludes=("**/Abstract*",),
    ),
    Subject(
        "validator",
        "commons-validator:commons-validator:1.9.0",
        (*TESTING, *JUNIT_4, LANG, "org.bitstrings.test:junit-clptr:1.2.2", "org.apache.commons:commons-csv:1.11.0"),
        (
            "commons-beanutils:commons-beanutils:1.9.4",
            "commons-digester:commons-digester:2.1",
            "commons-collections:commons-collections:3.2.2",
            LOGGING,
        ),
        includes=("**/routines/**/*Test",),
        excludes=("**/UrlValidatorTest", "**/DomainValidatorStartupTest"),
    ),
)

# How many red runs each library gives.
COUNTS = {subject.name: 30 for subject in MEASURED} | {"Cli": 40, "Codec": 30, "validator": 40}
