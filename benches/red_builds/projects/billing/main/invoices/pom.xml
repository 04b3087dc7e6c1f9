<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>benchmark</groupId><artifactId>billing</artifactId><version>1-SNAPSHOT</version></parent>
  <artifactId>invoices</artifactId>
  <dependencies>
    <dependency><groupId>benchmark</groupId><artifactId>money</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>${lang.version}</version></dependency>
  </dependencies>
</project>
