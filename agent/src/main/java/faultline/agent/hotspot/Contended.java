package faultline.agent.hotspot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Pads each object, so that threads which write to one each share no cache line. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Contended {
}
