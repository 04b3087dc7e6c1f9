package faultline.runner;

import faultline.json.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The line to the binary, over the standard streams. When the binary closes it or dies, this JVM ends at once.
 *
 * <p>A request is a series of fields, each {@code name=value} and a zero byte, and then an empty field. An answer is a
 * line of JSON after a mark, which tells it from what native code prints.
 */
final class Channel extends Thread {
    private static final String MARK = "\n\u0001faultline ";

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();

    private Channel() {
        super("faultline");
    }

    static Channel open() {
        Channel channel = new Channel();
        silenceStreams();
        channel.setDaemon(true);
        channel.start();
        return channel;
    }

    static void silenceStreams() {
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(nowhere());
        System.setErr(nowhere());
    }

    private static PrintStream nowhere() {
        return new PrintStream(new OutputStream() {
            @Override
            public void write(int next) {
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
            }
        });
    }

    @Override
    public void run() {
        try (InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in))) {
            Request request = new Request();
            ByteArrayOutputStream field = new ByteArrayOutputStream();
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next != 0) {
                    field.write(next);
                } else if (field.size() > 0) {
                    request.add(field.toString("UTF-8"));
                    field.reset();
                } else {
                    requests.add(request);
                    request = new Request();
                }
            }
        } catch (IOException closed) {
            return;
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    Request next() {
        while (true) {
            try {
                return requests.take();
            } catch (InterruptedException byATest) {
                continue;
            }
        }
    }

    void answer(Json answer) throws IOException {
        out.write((MARK + answer + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
