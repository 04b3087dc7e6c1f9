package lending;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class CatalogTest extends InApplication {
    @Autowired Catalog catalog;

    @Test
    void shelfLeavesOutBooksOnLoan() {
        assertThat(catalog.shelf()).extracting(Book::getTitle).containsExactly("Dracula", "Emma");
    }

    @Test
    void lendsTheLastCopyOnce() {
        assertThat(catalog.lend("Dracula")).isTrue();
        assertThat(catalog.lend("Dracula")).isFalse();
    }
}
