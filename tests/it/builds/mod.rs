//! Real Maven and Gradle builds.
