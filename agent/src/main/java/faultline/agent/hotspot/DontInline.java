package faultline.agent.hotspot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Keeps a slow path from being compiled into every caller, which would hold up the JIT compiler. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {
}
