package lending;

import jakarta.validation.Valid;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseBody;

@Controller
public class BookController {
    private final Catalog catalog;
    private final FinePolicy fines;

    public BookController(Catalog catalog, FinePolicy fines) {
        this.catalog = catalog;
        this.fines = fines;
    }

    @GetMapping("/books")
    public String list(Model model) {
        model.addAttribute("books", catalog.shelf());
        return "books";
    }

    @PostMapping("/books")
    public String add(@Valid Book book) {
        catalog.add(book);
        return "redirect:/books";
    }

    @GetMapping("/fine")
    @ResponseBody
    public String fine(@RequestParam int days) {
        return fines.fine(days) + " cents";
    }
}
