package faultline.runner;

import faultline.agent.fence.Fence;
import faultline.agent.instrument.Bytecode;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Makes the JDK ask the {@link Fence}. A security manager would do the same, but Java 24 removed it. */
final class FencePatches implements ClassFileTransformer {
    private static final String PATH = "Ljava/nio/file/Path;";
    private static final String ADDRESS = "Ljava/net/SocketAddress;";
    private static final Map<String, List<Patch>> BY_CLASS = new HashMap<>();
    private static volatile boolean hasFailed;

    /** Calls {@code check} with some local variables, on entering each method that begins with {@code signature}. */
    private static final class Patch {
        private String signature;
        private String check;
        private int[] locals;
    }

    static {
        add("java/io/FileInputStream", "<init>(Ljava/io/File;)", "read", 1);
        add("java/io/FileOutputStream", "<init>(Ljava/io/File;Z)", "write", 1);
        add("java/io/RandomAccessFile", "<init>(Ljava/io/File;Ljava/lang/String;", "openRandom", 1, 2);
        for (String method : "createNewFile renameTo setLastModified setReadOnly setWritable setReadable setExecutable"
                .split(" ")) {
            add("java/io/File", method + "(", "changeFile", 0);
        }
        add("java/io/File", "renameTo(", "changeFile", 1);
        add("java/io/File", "mkdir(", "createFolder", 0);
        add("java/io/File", "delete(", "deleteFile", 0);
        add("java/io/File", "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;", "createTemporary", 2);
        for (String system : new String[] {"Unix", "Windows"}) {
            String provider = "sun/nio/fs/" + system + "FileSystemProvider";
            for (String method : new String[] {"newByteChannel(", "newFileChannel(", "newAsynchronousFileChannel("}) {
                add(provider, method, "open", 1, 2);
            }
            for (String method : new String[] {"implDelete(", "move(", "createSymbolicLink(", "createLink("}) {
                add(provider, method, "change", 1);
            }
            // A hard link would let a later write reach the file that it names.
            for (String method : new String[] {"copy(", "move(", "createLink("}) {
                add(provider, method, "change", 2);
            }
            add(provider, "copy(", "read", 1);
            add(provider, "createDirectory(", "createDirectory", 1);
        }
        for (String method : "setAttribute setPosixFilePermissions setOwner setLastModifiedTime".split(" ")) {
            add("java/nio/file/Files", method + "(" + PATH, "change", 0);
        }
        add("java/lang/System", "setProperty(", "setsProperty", 0, 1);
        add("java/lang/ProcessImpl", "start([Ljava/lang/String;", "start", 0);

        add("java/net/Socket", "connect(" + ADDRESS + "I)", "connect", 1);
        add("sun/nio/ch/Net", "connect(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)",
                "connectTo", 2, 3);
        add("sun/nio/ch/UnixDomainSockets", "connect(Ljava/io/FileDescriptor;" + ADDRESS, "connect", 1);
        add("sun/nio/ch/WindowsAsynchronousSocketChannelImpl", "implConnect(" + ADDRESS, "connect", 1);
        add("sun/nio/ch/DatagramChannelImpl", "send(Ljava/nio/ByteBuffer;" + ADDRESS, "connect", 2);
        add("java/net/DatagramSocket", "send(", "send", 1);
        add("java/net/DatagramSocket", "connectInternal(Ljava/net/InetAddress;I)", "connectTo", 1, 2);
        for (String server : new String[] {"java/net/ServerSocket", "java/net/DatagramSocket",
            "sun/nio/ch/ServerSocketChannelImpl", "sun/nio/ch/AsynchronousServerSocketChannelImpl",
            "sun/nio/ch/DatagramChannelImpl"}) {
            add(server, "bind(" + ADDRESS, "bound", 0);
        }
    }

    private static void add(String owner, String signature, String check, int... locals) {
        Patch patch = new Patch();
        patch.signature = signature;
        patch.check = check;
        patch.locals = locals;
        BY_CLASS.putIfAbsent(owner, new ArrayList<Patch>());
        BY_CLASS.get(owner).add(patch);
    }

    /** Patches every class now, so that one that cannot be patched stops the runner before any test. */
    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        // Loading the fence's own class reads a file, which must not call the fence.
        Fence.read(null);
        List<Class<?>> classes = new ArrayList<>();
        for (String name : BY_CLASS.keySet()) {
            try {
                classes.add(Class.forName(name.replace('/', '.'), false, null));
            } catch (ClassNotFoundException ofAnotherSystem) {
                continue;
            }
        }
        instrumentation.addTransformer(new FencePatches(), true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        if (hasFailed) {
            throw new UnmodifiableClassException("the fence does not fit this JDK");
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        List<Patch> patches = loader == null ? BY_CLASS.get(name) : null;
        try {
            return patches == null ? null : patch(bytes, patches);
        } catch (RuntimeException unpatched) {
            hasFailed = true;
            return null;
        }
    }

    private static byte[] patch(byte[] bytes, List<Patch> patches) {
        ClassReader reader = Bytecode.reader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String generic, String[] thrown) {
                MethodVisitor method = super.visitMethod(access, name, desc, generic, thrown);
                for (Patch patch : patches) {
                    method = (name + desc).startsWith(patch.signature) ? asking(patch, method) : method;
                }
                return method;
            }
        }, 0);
        return writer.toByteArray();
    }

    private static MethodVisitor asking(Patch patch, MethodVisitor target) {
        return new MethodVisitor(Opcodes.ASM9, target) {
            @Override
            public void visitCode() {
                super.visitCode();
                StringBuilder descriptor = new StringBuilder("(");
                for (int at = 0; at < patch.locals.length; at++) {
                    boolean isPort = at == 1 && "connectTo".equals(patch.check);
                    visitVarInsn(isPort ? Opcodes.ILOAD : Opcodes.ALOAD, patch.locals[at]);
                    descriptor.append(isPort ? "I" : "Ljava/lang/Object;");
                }
                String fence = Bytecode.internalName(Fence.class);
                visitMethodInsn(Opcodes.INVOKESTATIC, fence, patch.check, descriptor + ")V", false);
            }

            @Override
            public void visitMaxs(int stack, int locals) {
                super.visitMaxs(Math.max(stack, patch.locals.length), locals);
            }
        };
    }
}
