<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fixture</groupId>
    <artifactId>hazards</artifactId>
    <version>1</version>
  </parent>
  <artifactId>crash</artifactId>
</project>
