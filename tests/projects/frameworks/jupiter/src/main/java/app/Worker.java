package app;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** A thread that outlives the test that starts it, and waits inside one method all along. */
public class Worker extends Thread {
    private final BlockingQueue<CompletableFuture<String>> jobs = new LinkedBlockingQueue<>();

    @Override
    public void run() {
        try {
            while (true) {
                CompletableFuture<String> job = jobs.take();
                job.complete("done"); // ran by startsTheWorker, reusesTheWorker*2
            }
        } catch (InterruptedException stopped) {
            return; // ran by none
        }
    }

    String ask() {
        CompletableFuture<String> job = new CompletableFuture<>();
        jobs.add(job);
        return job.join();
    }
}
