package faultline.agent.fence;

import faultline.agent.hook.SecretValues;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Keeps a re-run from doing again what a test did to the world. The JDK's own classes call it, once patched.
 *
 * <p>A refusal is the exception that the operation would throw by itself, so that code which copes with a read-only
 * disk or a missing server copes with the fence.
 */
public final class Fence {
    /** What was refused, each as a kind, a space and the subject. */
    public static final Set<String> REFUSED = new ConcurrentSkipListSet<>();
    /** The paths in the scratch copy that were written, so that they can be put back. */
    public static final Set<String> WRITTEN = new ConcurrentSkipListSet<>();
    /** The files that were read in the scratch copy or in the checkout, other than classes. */
    public static final Set<String> READ = new ConcurrentSkipListSet<>();

    private static final String WHY = "faultline keeps a re-run from this: ";
    private static final Set<Object> SERVERS = Collections.newSetFromMap(new WeakHashMap<Object, Boolean>());
    private static volatile Limits limits;

    /** Canonical folders, each ending in a separator. */
    public static final class Limits {
        public boolean refuses;
        public String scratch;
        public String checkout;
        public List<String> temporary;
        /** Closed even where they lie inside a temporary folder. */
        public List<String> closed;
    }

    private Fence() {
    }

    public static void raise(Limits raised) {
        limits = raised;
    }

    public static void read(Object file) {
        Limits known = limits;
        String path = known == null || file == null ? ".class" : new File(file.toString()).getAbsolutePath();
        if (!path.endsWith(".class") && (path.startsWith(known.scratch) || path.startsWith(known.checkout))) {
            READ.add(path);
        }
    }

    /** For the streams of java.io. */
    public static void write(Object file) throws FileNotFoundException {
        if (!mayWrite(file, true)) {
            throw new FileNotFoundException(WHY + file);
        }
    }

    public static void openRandom(Object file, Object mode) throws FileNotFoundException {
        if ("r".equals(mode)) {
            read(file);
        } else {
            write(file);
        }
    }

    public static void open(Object path, Object options) throws IOException {
        Set<?> given = (Set<?>) options;
        if (!given.contains(StandardOpenOption.WRITE) && !given.contains(StandardOpenOption.APPEND)) {
            read(path);
        } else if (!mayWrite(path, true)) {
            throw new AccessDeniedException(path.toString(), null, WHY + path);
        }
    }

    /** For java.nio.file's operations on an entry itself, which do not follow a link. */
    public static void change(Object path) throws IOException {
        boolean isOnDisk = "file".equals(((Path) path).getFileSystem().provider().getScheme());
        if (isOnDisk && !mayWrite(path, false)) {
            throw new AccessDeniedException(path.toString(), null, WHY + path);
        }
    }

    public static void createDirectory(Object path) throws IOException {
        if (!new File(path.toString()).exists()) {
            change(path);
        }
    }

    /** For java.io.File, whose methods declare no exception. */
    public static void changeFile(Object file) {
        if (!mayWrite(file, false)) {
            throw new SecurityException(WHY + file);
        }
    }

    public static void createFolder(Object file) {
        if (!((File) file).exists()) {
            changeFile(file);
        }
    }

    public static void deleteFile(Object file) {
        if (((File) file).exists()) {
            changeFile(file);
        }
    }

    public static void createTemporary(Object folder) throws FileNotFoundException {
        if (folder != null) {
            write(new File((File) folder, "temporary"));
        }
    }

    private static boolean mayWrite(Object file, boolean followsLink) {
        Limits known = limits;
        if (known == null || file == null) {
            return true;
        }
        File given = new File(file.toString()).getAbsoluteFile();
        String path;
        try {
            File real = followsLink || given.getParentFile() == null ? given.getCanonicalFile()
                    : new File(given.getParentFile().getCanonicalFile(), given.getName());
            path = real.getPath();
        } catch (IOException unresolvable) {
            path = given.getPath();
        }
        if (path.startsWith(known.scratch)) {
            WRITTEN.add(path);
            return true;
        }
        // The JVM's attach mechanism, which Mockito uses, signals through a file under /proc.
        boolean isDevice = given.getPath()
                .matches("/dev/(null|stdout|stderr)|/proc/.*\\.attach_pid\\d+|.*\\\\(?i:nul)");
        return isDevice || !isIn(path, known.closed) && isIn(path, known.temporary) || !refuses("write " + path);
    }

    private static boolean isIn(String path, List<String> folders) {
        for (String folder : folders) {
            if (path.startsWith(folder)) {
                return true;
            }
        }
        return false;
    }

    public static void start(Object command) throws IOException {
        String program = new File(((String[]) command)[0]).getName();
        if (refuses("process " + program)) {
            throw new IOException(WHY + program);
        }
    }

    /** A test may clear a secret again before its failure is printed. */
    public static void setsProperty(Object name, Object value) {
        if (limits != null) {
            SecretValues.noteProperty((String) name, (String) value);
        }
    }

    public static void bound(Object server) {
        synchronized (SERVERS) {
            SERVERS.add(server);
        }
    }

    public static void connect(Object address) throws IOException {
        if (address instanceof InetSocketAddress) {
            InetSocketAddress target = (InetSocketAddress) address;
            if (!isServedHere(target) && refuses("connect " + target.getHostString() + ":" + target.getPort())) {
                throw new ConnectException(WHY + address);
            }
        } else if (address != null && refuses("connect " + address)) {
            throw new ConnectException(WHY + address);
        }
    }

    public static void connectTo(Object host, int port) throws IOException {
        connect(new InetSocketAddress((InetAddress) host, port));
    }

    public static void send(Object packet) throws IOException {
        DatagramPacket datagram = (DatagramPacket) packet;
        if (datagram.getAddress() != null) {
            connect(datagram.getSocketAddress());
        }
    }

    private static boolean isServedHere(InetSocketAddress target) throws IOException {
        InetAddress host = target.getAddress();
        boolean isLocal = host != null && (host.isLoopbackAddress() || host.isAnyLocalAddress()
                || NetworkInterface.getByInetAddress(host) != null);
        List<Object> servers;
        synchronized (SERVERS) {
            servers = new ArrayList<>(SERVERS);
        }
        for (Object server : isLocal ? servers : Collections.emptyList()) {
            if (portOf(server) == target.getPort()) {
                return true;
            }
        }
        return false;
    }

    /** -1 once it is closed, since another process may then have taken the port. */
    private static int portOf(Object server) throws IOException {
        if (server instanceof ServerSocket) {
            return ((ServerSocket) server).isClosed() ? -1 : ((ServerSocket) server).getLocalPort();
        }
        if (server instanceof DatagramSocket || server instanceof DatagramChannel) {
            return (server instanceof DatagramSocket ? (DatagramSocket) server : ((DatagramChannel) server).socket())
                    .getLocalPort();
        }
        NetworkChannel channel = (NetworkChannel) server;
        Object address = channel.isOpen() ? channel.getLocalAddress() : null;
        return address instanceof InetSocketAddress ? ((InetSocketAddress) address).getPort() : -1;
    }

    private static boolean refuses(String what) {
        Limits known = limits;
        if (known == null || !known.refuses) {
            return false;
        }
        REFUSED.add(what);
        return true;
    }
}
