package faultline.agent.hotspot;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Has a probe compiled into its caller, however much has been inlined there already. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ForceInline {
}
