"""Red builds of the small applications in `projects`. Version 0 is a project's `main`, and each patch makes the next."""

from functools import partial

from red_builds.recipes import Build, Cause, by_chance, edit, new_test
from subjects import Bug

lending, billing, parcels, league = (partial(Build, name) for name in ("lending", "billing", "parcels", "league"))

# Spring Boot, with JPA, Thymeleaf and validation.
LENDING = (
    lending("slip", "change", edit("Catalog.java", "book.getCopies() == 0", "book.getCopies() < 0"), tip=1),
    lending("bean", "change", edit("LendingApplication.java", "(loanDays, centsPerDay)", "(centsPerDay, loanDays)")),
    lending(
        "deletion",
        "change",
        edit("Catalog.java", "        book.setCopies(book.getCopies() - 1);\n", ""),
        uncommitted=True,
    ),
    lending(
        "annotation",
        "change",
        edit("Book.java", "    @NotBlank\n", ""),
        along=(Bug("Book.java", "import jakarta.validation.constraints.NotBlank;\n", ""),),
    ),
    lending("query-1", "change", edit("BookRepository.java", "order by b.title", "order by b.titel")),
    lending("query-2", "change", edit("BookRepository.java", "b.copies > 0", "b.copies >= 0"), tip=1),
    lending("template", "change", edit("books.html", "${book.author}", "${book.auther}")),
    lending("properties", "change", edit("application.properties", "loan-days=21", "loan-days=12")),
    lending("test-data", "change", edit("data.sql", "'Stoker', 1", "'Stoker', 3"), tip=1),
    lending(
        "new-test",
        "older",
        on_main=(Bug("Book.java", "@Min(0)", "@Min(-1)"),),
        along=new_test(
            "BookControllerTest.java",
            "void addsABook() throws Exception",
            "refusesNegativeCopies",
            'var request = post("/books").param("title", "Ivanhoe").param("copies", "-1");',
            "mvc.perform(request).andExpect(status().isBadRequest());",
        ),
    ),
    lending(
        "database",
        "order",
        along=new_test(
            "BookControllerTest.java",
            "void addsABook() throws Exception",
            "keepsANewBook",
            "org.springframework.test.context.transaction.TestTransaction.flagForCommit();",
            'var request = post("/books").param("title", "Ivanhoe").param("copies", "1");',
            "mvc.perform(request).andExpect(status().is3xxRedirection());",
        ),
        polluter="keepsANewBook",
    ),
)

# Two Maven modules, with Lombok.
BILLING = (
    billing("slip", "change", edit("Item.java", "quantity >= Terms", "quantity > Terms"), tip=0, uncommitted=True),
    billing(
        "helper",
        "change",
        edit("Money.java", "cents(cents + other.cents)", "cents(cents | other.cents)"),
        needs=r"minus\(|isNegative",
    ),
    billing("module", "change", edit("Money.java", "(cents * rate + 50) / 100", "cents * rate / 100")),
    billing("constant", "change", edit("Terms.java", "BULK_QUANTITY = 10", "BULK_QUANTITY = 100")),
    billing(
        "annotation", "change", edit("Item.java", "    @Builder.Default\n    int quantity = 1;", "    int quantity;")
    ),
    billing("dependency", "change", edit("pom.xml", "<lang.version>3.17.0", "<lang.version>3.4")),
    billing("properties", "change", edit("vat.properties", "DE=19", "DE=91"), uncommitted=True),
    billing(
        "large-hunk",
        "change",
        edit("Printer.java", "StringUtils.rightPad(", "StringUtils.leftPad("),
        needs=r"subtotal|NAME_WIDTH",
    ),
    billing(
        "both-undone",
        "change",
        (
            Cause(
                (
                    Bug("Item.java", "100 - Terms.BULK", "100 + Terms.BULK"),
                    Bug("Terms.java", "DISCOUNT = 5", "DISCOUNT = 50"),
                )
            ),
        ),
    ),
    billing(
        "stale-test",
        "change",
        edit("vat.properties", "PL=23", "PL=24"),
        along=(Bug("totals.csv", "DE,1000,1190\n", "DE,1000,1190\nPL,1000,1240\n"),),
    ),
    billing(
        "new-test",
        "older",
        on_main=(Bug("Money.java", "rest < 10", "rest <= 10"),),
        along=new_test(
            "MoneyTest.java", "void formats()", "formatsTenCents", 'assertEquals("3.10", Money.cents(310).format());'
        ),
    ),
    billing(
        "static-field",
        "order",
        along=new_test(
            "InvoiceTest.java",
            "void sumsItems()",
            "sumsInAnyCurrency",
            'billing.money.Terms.currency = "SEK";',
            "assertEquals(Money.cents(100), Invoice.builder().item(item(100, 1)).build().net());",
        ),
        polluter="sumsInAnyCurrency",
    ),
    billing(
        "chance-90",
        "flaky",
        on_main=by_chance("PrinterTest.java", 'assertEquals("Total 12.30 EUR", printer.footer(invoice));', 90),
    ),
)

MOVING_HOME = new_test(
    "TariffTest.java",
    "public void staysCheapAtHome()",
    "shipsFromLuxembourg",
    'System.setProperty("parcels.home", "LU");',
    'assertEquals(tariff.price(new Parcel(500, 10, 10, 10), "LU"), 450);',
)

# Gradle and TestNG.
PARCELS = (
    parcels("slip-1", "change", edit("Van.java", "parcel.grams() > free", "parcel.grams() >= free"), tip=0),
    parcels("slip-2", "change", edit("Tariff.java", "+ 999) / 1000", "+ 500) / 1000"), uncommitted=True),
    parcels("deletion", "change", edit("Van.java", "        free -= parcel.grams();\n", ""), tip=1),
    parcels(
        "extracted",
        "change",
        edit("Parcel.java", "return length * width * height;", "return length * width * width;"),
        needs=r"volume\(\)",
    ),
    parcels("large-hunk", "change", edit("Tariff.java", "cents += kilos", "cents = kilos")),
    parcels("build-file", "change", edit("build.gradle", "'parcels.home'", "'parcel.home'")),
    parcels("test-code", "change", edit("VanTest.java", "new Van(5000)", "new Van(500)")),
    parcels(
        "either-undone",
        "change",
        (
            Cause(
                (Bug("Zone.java", ', "NL");', ', "NL", "CH");'), Bug("TariffTest.java", '{"JP", ', '{"CH", ')),
                either=True,
            ),
        ),
    ),
    parcels("new-property", "order", along=MOVING_HOME, polluter="shipsFromLuxembourg"),
    parcels("old-property", "order", on_main=MOVING_HOME, polluter="shipsFromLuxembourg", tip=1),
    parcels("chance-10", "flaky", on_main=by_chance("VanTest.java", "assertEquals(van.count(), 1);", 10)),
    parcels("chance-50", "flaky", on_main=by_chance("TariffTest.java", '"NL"), 450);', 50)),
)

# Kotlin, built by Gradle.
LEAGUE = (
    league("slip-1", "change", edit("Table.kt", "margin > 0 ->", "margin >= 0 ->"), tip=0),
    league(
        "slip-2",
        "change",
        edit("Match.kt", "(home, away, homeGoals, awayGoals)", "(away, home, homeGoals, awayGoals)"),
        uncommitted=True,
    ),
    league("large-hunk", "change", edit("Table.kt", "compareByDescending<String>", "compareBy<String>")),
    league("constant", "change", edit("Match.kt", "WIN_POINTS = 3", "WIN_POINTS = 2"), needs="SPACES"),
    league("test-data", "change", edit("season.txt", "Oak 1:1 Ash", "Oak 1:0 Ash")),
    league("test-code", "change", edit("MatchTest.kt", '3, 1).margin("Elm")', '3, 1).margin("Ash")')),
    league("old-test", "older", on_main=(Bug("Table.kt", "margin == 0 -> 1", "margin == 0 -> 0"),)),
)

BUILDS = (*LENDING, *BILLING, *PARCELS, *LEAGUE)
