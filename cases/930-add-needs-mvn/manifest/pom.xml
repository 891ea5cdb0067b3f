<project>
  <artifactId>app</artifactId>
</project>
