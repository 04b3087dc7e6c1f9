package faultline.agent.probe;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Keeps a slow path from being compiled into every probe. The build renames it to the JDK's annotation of this name,
 * which HotSpot honours on the boot class path.
 */
@Retention(RetentionPolicy.RUNTIME)
@interface DontInline {
}
