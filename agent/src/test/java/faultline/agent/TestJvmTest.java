package faultline.agent;

import static org.junit.Assert.assertEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class TestJvmTest {
    @Rule
    public final TemporaryFolder folder = new TemporaryFolder();

    private List<String> options(String given, Map<String, String> environment) throws IOException {
        return TestJvm.options(new File("a.jar"), new File("a b"), given, environment, folder.getRoot());
    }

    private String stack(String given) throws IOException {
        return stack(given, "UNUSED", "");
    }

    private String stack(String given, String variable, String value) throws IOException {
        String first = options(given, Collections.singletonMap(variable, value)).get(0);
        return first.startsWith("-Xss") ? first : "left alone";
    }

    @Test
    public void theBuildsLastStackSizeIsScaled() throws IOException {
        assertEquals("-Xss4096k", stack("-Xss4m\n\t\"-Xss512K\""));
        assertEquals("-Xss32768k", stack("-Xss4194304 -Dnote='not -Xss9m this'"));
        assertEquals("-Xss32768k", stack("-XX:ThreadStackSize=4096"));
        assertEquals(stack(""), stack("-Xss0"));
    }

    @Test
    public void itIsFoundInVariablesAndFiles() throws IOException {
        assertEquals("-Xss32768k", stack("", "JAVA_TOOL_OPTIONS", "-Xss4m"));
        assertEquals("-Xss24576k", stack("-Xss3m", "JDK_JAVA_OPTIONS", "-Xss4m"));
        // The main thread does not get a size from this variable.
        assertEquals(stack(""), stack("", "JAVA_TOOL_OPTIONS", "-Xss256k"));
        Files.write(folder.newFile("my options").toPath(), Arrays.asList("-Xss4m # once -Xss5m", "-ea"));
        assertEquals("-Xss32768k", stack("\"@my options\""));
    }

    @Test
    public void itNeverShrinksOrPassesWhatTheJvmAccepts() throws IOException {
        assertEquals("-Xss1048576k", stack("-Xss512m"));
        assertEquals("left alone", stack("-Xss1g"));
        assertEquals("left alone", stack("-Xss0x4000000"));
    }

    @Test
    public void aBuildThatDirectsTheCompilerGetsNoCommandsOfOurs() throws IOException {
        assertEquals(
                Arrays.asList("-Xss8192k", "-javaagent:a.jar=a+b"),
                options("-Xss1m -XX:CompileCommandFile=mine", Collections.emptyMap()));
    }
}
