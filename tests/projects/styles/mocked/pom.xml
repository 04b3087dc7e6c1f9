<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fixture</groupId>
    <artifactId>styles</artifactId>
    <version>1</version>
  </parent>
  <artifactId>mocked</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.jmockit</groupId>
      <artifactId>jmockit</artifactId>
      <version>1.49</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <properties>
    <!-- What Maven 3.8 takes where a POM names no version. -->
    <surefire.version>2.12.4</surefire.version>
    <argLine>"-javaagent:${settings.localRepository}/org/jmockit/jmockit/1.49/jmockit-1.49.jar"</argLine>
  </properties>
</project>
