package lending;

import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Catalog {
    private final BookRepository repo;

    public Catalog(BookRepository repo) {
        this.repo = repo;
    }

    public List<Book> shelf() {
        return repo.available();
    }

    public void add(Book book) {
        repo.save(book);
    }

    @Transactional
    public boolean lend(String title) {
        Book book = repo.findByTitle(title).orElseThrow();
        if (book.getCopies() == 0) {
            return false;
        }
        book.setCopies(book.getCopies() - 1);
        return true;
    }
}
