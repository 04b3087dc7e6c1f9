"""Makes red builds whose cause is known, and scores what faultline proves about them.

    python3 benches/red_builds [--set all]

It needs Linux, faultline, Maven, Gradle, git and JDK 17. The results of separate calls add up in the work folder.
"""
