package app;

import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;

// is passed: doors > open
// is failed: doors > jam
// is skipped: doors > are cancelled; doors > never end
/** An engine that runs itself, and pairs its starts and ends as loosely as real ones do. */
public class LooseEngineTest implements TestEngine {
    private static final class Node extends AbstractTestDescriptor {
        private final Type type;

        Node(TestDescriptor parent, String name, Type type) {
            super(parent.getUniqueId().append("node", name), name, ClassSource.from(LooseEngineTest.class));
            this.type = type;
        }

        @Override
        public Type getType() {
            return type;
        }
    }

    @Override
    public String getId() {
        return "loose";
    }

    @Override
    public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
        TestDescriptor engine = new EngineDescriptor(id, "Loose");
        for (ClassSelector selector : request.getSelectorsByType(ClassSelector.class)) {
            if (selector.getJavaClass() == getClass()) {
                TestDescriptor type = add(engine, getClass().getName(), TestDescriptor.Type.CONTAINER);
                TestDescriptor doors = add(type, "doors", TestDescriptor.Type.CONTAINER);
                for (String name : new String[] {"open", "jam", "are cancelled", "never end"}) {
                    add(doors, name, TestDescriptor.Type.TEST);
                }
            }
        }
        return engine;
    }

    private static TestDescriptor add(TestDescriptor parent, String name, TestDescriptor.Type type) {
        TestDescriptor child = new Node(parent, name, type);
        parent.addChild(child);
        return child;
    }

    @Override
    public void execute(ExecutionRequest request) {
        run(request.getRootTestDescriptor(), request.getEngineExecutionListener());
    }

    private static void run(TestDescriptor node, EngineExecutionListener listener) {
        listener.executionStarted(node);
        if (!node.isTest()) {
            node.getChildren().forEach(child -> run(child, listener));
            listener.executionFinished(node, TestExecutionResult.successful());
            return;
        }
        TestDescriptor orphan = new Node(node.getParent().get(), node.getDisplayName(), node.getType());
        switch (node.getDisplayName()) {
            case "open" -> {
                Lift.ring();
                listener.executionFinished(orphan, TestExecutionResult.successful());
            }
            case "jam" -> {
                Lift.ring();
                listener.executionFinished(orphan, TestExecutionResult.failed(new AssertionError("jammed")));
            }
            case "are cancelled" -> listener.executionSkipped(orphan, "cancelled");
            default -> { }
        }
    }
}
