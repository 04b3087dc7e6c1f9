package faultline.runner;

import faultline.agent.hook.Traces;
import faultline.json.Json;

/** One test to run, named as the recording names it, and what became of it. */
final class Selection {
    final String className;
    /** Empty for a class's set-up or tear-down. */
    final String name;
    final String key;
    private String outcome = "missing";
    private String trace;
    private Json values;

    Selection(String className, String name, String key) {
        this.className = className;
        this.name = name;
        this.key = key;
    }

    boolean hasEnded() {
        return !"missing".equals(outcome);
    }

    void passed() {
        end("passed");
    }

    void skipped() {
        end("skipped");
    }

    void failed(Throwable failure) {
        trace = trace == null ? Traces.print(failure) : trace;
        end("failed");
    }

    /** The first failure stands, since JUnit 4 and TestNG allow several tests of one name. */
    private void end(String how) {
        outcome = "failed".equals(outcome) ? outcome : how;
        values = values == null ? Values.take() : values;
    }

    Json result() {
        return new Json().put("outcome", outcome).put("trace", trace).put("values", values);
    }
}
