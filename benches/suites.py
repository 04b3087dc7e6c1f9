"""The test suites that builds are timed on.

Test classes that mostly sleep or run the JDK's code are left out, since they would hide any overhead.
"""

from subjects import JUNIT_4, JUNIT_5, Bug, Subject

OPEN_JDK = tuple(f"--add-opens=java.base/java.{name}=ALL-UNNAMED" for name in ("lang", "lang.reflect", "util", "time"))

MATH = Subject(
    "math",
    "org.apache.commons:commons-math3:3.6.1",
    JUNIT_4,
    bug=Bug(
        "Fraction.java", "return new Fraction(denominator, numerator);", "return new Fraction(numerator, numerator);"
    ),
    includes=tuple(f"**/{name}/**/*Test" for name in ("fraction", "linear", "ode", "optim", "transform")),
    excludes=("**/*AbstractTest", "**/Abstract*"),
)
LANG = Subject(
    "lang",
    "org.apache.commons:commons-lang3:3.17.0",
    (
        *JUNIT_5,
        "org.junit-pioneer:junit-pioneer:1.9.1",
        "org.hamcrest:hamcrest:3.0",
        "org.easymock:easymock:5.4.0",
        "org.apache.commons:commons-text:1.12.0",
        "org.openjdk.jmh:jmh-core:1.37",
        "com.google.code.findbugs:jsr305:3.0.2",
    ),
    bug=Bug("StringUtils.java", "final int pads = size - strLen;", "final int pads = size - strLen + 1;"),
    excludes=("**/concurrent/**/*", "**/StopWatchTest", "**/FastDateParser*Test", "**/ExtendedMessageFormatTest"),
    jvm_options=OPEN_JDK,
)
COLLECTIONS = Subject(
    "collections",
    "org.apache.commons:commons-collections4:4.4",
    (*JUNIT_4, "org.easymock:easymock:4.0.2", "org.apache.commons:commons-lang3:3.9"),
    bug=Bug(
        "ListUtils.java",
        "final int end = Math.min(start + size, list.size());",
        "final int end = Math.min(start + size, list.size() - 1);",
    ),
    excludes=("**/Abstract*", "**/BulkTest", "**/PassiveExpiringMapTest", "**/LRUMapTest"),
    jvm_options=OPEN_JDK,
)
CODEC = Subject(
    "codec",
    "commons-codec:commons-codec:1.15",
    (*JUNIT_4, "org.apache.commons:commons-lang3:3.8"),
    bug=Bug("Soundex.java", "if (digit != '0' && digit != lastDigit) {", "if (digit != '0') {"),
    excludes=("**/*AbstractTest", "**/*PerformanceTest", "**/MessageDigestAlgorithmsTest"),
)
STATISTICS = Subject(
    "statistics",
    "org.apache.commons:commons-statistics-distribution:1.1",
    (*JUNIT_5, "org.apache.commons:commons-rng-simple:1.6", "org.apache.commons:commons-math3:3.6.1"),
    (
        "org.apache.commons:commons-rng-sampling:1.6",
        *(
            f"org.apache.commons:commons-numbers-{name}:1.2"
            for name in ("core", "combinatorics", "gamma", "rootfinder")
        ),
    ),
    bug=Bug("ExponentialDistribution.java", "return mean * mean;", "return mean + mean;"),
    excludes=("**/Base*",),
)

TUNED_ON = (MATH, LANG, COLLECTIONS, CODEC)
ADDED_AFTER_TUNING = (STATISTICS,)
