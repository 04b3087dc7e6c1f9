<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fixture</groupId>
    <artifactId>frameworks</artifactId>
    <version>1</version>
  </parent>
  <artifactId>junit3</artifactId>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>${junit3.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
