<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Tests that pass plainly and would notice a careless agent. The test adds the sources that are too long to commit. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>fixture</groupId>
  <artifactId>harmless</artifactId>
  <version>1</version>
  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <own.stack>-Xss16m</own.stack>
    <!-- Frames then have the same size in every run, and the size at which probes add most. -->
    <first.compiler>-Xbatch -XX:TieredStopAtLevel=3</first.compiler>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <argLine>${first.compiler} --add-opens java.base/java.lang=ALL-UNNAMED</argLine>
              <excludes>
                <exclude>OwnOptionsTest</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>own-options</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>${first.compiler} @{own.stack} -XX:CompileCommand=quiet -XX:+DontCompileHugeMethods</argLine>
              <includes>
                <include>OwnOptionsTest</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
