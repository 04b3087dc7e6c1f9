package lending;

import static org.hamcrest.Matchers.containsString;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.MockMvc;

class BookControllerTest extends InApplication {
    @Autowired MockMvc mvc;

    @Test
    void listsTheShelf() throws Exception {
        mvc.perform(get("/books")).andExpect(content().string(containsString("<td>Stoker</td>")));
    }

    @Test
    void addsABook() throws Exception {
        mvc.perform(post("/books").param("title", "Ulysses")).andExpect(status().is3xxRedirection());
    }

    @Test
    void refusesABlankTitle() throws Exception {
        mvc.perform(post("/books").param("title", " ")).andExpect(status().isBadRequest());
    }

    @Test
    void quotesAFine() throws Exception {
        mvc.perform(get("/fine").param("days", "24")).andExpect(content().string("75 cents"));
    }
}
