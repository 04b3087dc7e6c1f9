"""Red builds of libraries. The branch is the diff between two releases, or with `base=1` the cause alone."""

from functools import partial

from red_builds.recipes import Build, Cause, by_chance, edit
from subjects import Bug

cli, dbutils, fraction = (partial(Build, name) for name in ("cli", "dbutils", "fraction"))

BUILDS = (
    cli(
        "slip-1",
        "change",
        edit("Util.java", "return str.substring(1, length - 1);", "return str.substring(1);"),
        base=1,
    ),
    cli("slip-2", "change", edit("OptionGroup.java", "&& !selected.equals(", "&& selected.equals("), uncommitted=True),
    cli("slip-3", "change", edit("DefaultParser.java", "group != null && group.isSelected()", "group != null")),
    cli("helper", "change", edit("Util.java", "return str.substring(2);", "return str.substring(1);")),
    cli("deletion", "change", edit("PatternOptionBuilder.java", "                    required = false;\n", "")),
    cli("constant", "change", edit("HelpFormatter.java", 'DEFAULT_ARG_NAME = "arg"', 'DEFAULT_ARG_NAME = "args"')),
    cli(
        "moved-code",
        "change",
        edit(
            "HelpFormatter.java",
            'option.hasLongOpt() ? longOptSeparator : " "',
            'option.hasLongOpt() ? " " : longOptSeparator',
        ),
        needs=r"append(Options|WrappedText)\(|UncheckedIOException|deprecatedFormatFunc|renderWrappedText|return (sb|appendable);|appendable\.",
    ),
    cli(
        "two-causes",
        "change",
        (
            Cause((Bug("PatternOptionBuilder.java", "ch == '%' || ", ""),), tests="PatternOptionBuilderTest"),
            Cause((Bug("OptionGroup.java", 'buff.append(", ");', 'buff.append(",");'),), tests="OptionGroupTest"),
        ),
    ),
    cli(
        "old-test", "older", on_main=(Bug("PatternOptionBuilder.java", "required = true;", "required = type != null;"),)
    ),
    cli(
        "chance-50",
        "flaky",
        on_main=by_chance("UtilTest.java", 'assertEquals("f", Util.stripLeadingHyphens("-f"));', 50),
    ),
    dbutils(
        "slip-1", "change", edit("ScalarHandler.java", "this(1, null);", "this(2, null);"), base=1, uncommitted=True
    ),
    dbutils(
        "slip-2", "change", edit("BeanProcessor.java", "targetType == primitiveValueType", "targetType == valueType")
    ),
    dbutils("slip-3", "change", edit("BeanProcessor.java", "value = handler.apply(first", "handler.apply(first")),
    dbutils(
        "helper",
        "change",
        edit("BeanProcessor.java", "getParameterTypes().length != 1", "getParameterTypes().length == 1"),
    ),
    dbutils(
        "slip-4", "change", edit("AbstractListHandler.java", "return rows;", "return rows.isEmpty() ? null : rows;")
    ),
    # The newer release sorts each class's members, so what undoing these takes is spread over their files.
    dbutils(
        "renamed-code",
        "change",
        edit("BasicRowProcessor.java", "int i = 0; i < cols; i++", "int i = 1; i < cols; i++"),
        needs="/BasicRowProcessor.java",
    ),
    dbutils(
        "moved-code",
        "change",
        edit("BasicRowProcessor.java", "            super.put(key, value);\n", ""),
        needs="/BasicRowProcessor.java",
    ),
    dbutils(
        "resource",
        "change",
        edit(
            "org.apache.commons.dbutils.PropertyHandler",
            "org.apache.commons.dbutils.handlers.properties.StringEnum",
            "#org.apache.commons.dbutils.handlers.properties.StringEnum",
        ),
    ),
    dbutils(
        "old-test", "older", on_main=(Bug("BasicRowProcessor.java", "int i = 1; i <= cols;", "int i = 1; i < cols;"),)
    ),
    fraction("slip-1", "change", edit("Fraction.java", "slashLoc + 1", "slashLoc + 2"), base=1),
    fraction(
        "slip-2",
        "change",
        edit("Fraction.java", "(long) numerator / denominator;", "(long) (numerator / denominator);"),
    ),
    fraction(
        "slip-3", "change", edit("Fraction.java", "Long.compare(nOd, dOn)", "Long.compare(dOn, nOd)"), uncommitted=True
    ),
    fraction("helper", "change", edit("Fraction.java", "numerator = p / d;", "numerator = num / d;")),
    fraction("deletion", "change", edit("Fraction.java", "                q0 = q1;\n", "")),
    fraction("constant", "change", edit("Fraction.java", "DEFAULT_EPSILON = 1e-5", "DEFAULT_EPSILON = 1e-2")),
    fraction("old-test", "older", on_main=(Bug("Fraction.java", "uvp + upv : uvp - upv;", "uvp + upv : upv - uvp;"),)),
)
