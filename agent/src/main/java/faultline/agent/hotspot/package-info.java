/**
 * Stand-ins for the JDK's annotations of the same names. The build renames this package to the JDK's, whose
 * annotations HotSpot honours on the boot class path from Java 9 on.
 */
package faultline.agent.hotspot;
