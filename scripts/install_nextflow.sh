#!/usr/bin/env bash
# Provide .tools/bin/nextflow: the one on the PATH, or else the makers' jars from Maven Central.
source "$(dirname "$0")/common.sh"

NEXTFLOW=25.04.4
NF_LANG=25.04.0 # The strict parser; Central has none for 25.04.4.
GROOVY=4.0.33   # Nextflow's own, 4.0.26, cannot read the classes of Java 25.

launcher=$TOOLS/bin/nextflow
jars=nextflow-$NEXTFLOW-groovy-$GROOVY

fetch_jars() {
    local project=$TOOLS/$jars
    have java || apt_install default-jre-headless
    [[ -d $project/lib ]] && return
    have mvn || apt_install maven
    mkdir -p "$project"
    cat >"$project/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>nextflow-jars</artifactId><version>1</version>
  <dependencyManagement><dependencies>
    <dependency>
      <groupId>org.apache.groovy</groupId><artifactId>groovy-bom</artifactId><version>$GROOVY</version>
      <type>pom</type><scope>import</scope>
    </dependency>
  </dependencies></dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId><artifactId>nextflow</artifactId><version>$NEXTFLOW</version>
      <!-- Not on Central; only Seqera Platform uses it. -->
      <exclusions><exclusion><groupId>io.seqera</groupId><artifactId>lib-trace</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>io.nextflow</groupId><artifactId>nf-lang</artifactId><version>$NF_LANG</version></dependency>
  </dependencies>
</project>
POM
    mvn -B -q -f "$project/pom.xml" dependency:copy-dependencies -DoutputDirectory="$project/partial"
    mv "$project/partial" "$project/lib"
}

write_launcher() {
    # Java 25 warns of Nextflow's cache without this, and Debian's own Java does not know it.
    local unsafe=--sun-misc-unsafe-memory-access=allow
    java $unsafe -version 2>/dev/null || unsafe=
    cat >"$launcher.partial" <<LAUNCHER
#!/usr/bin/env bash
export LANG=\${LANG:-C.UTF-8} # With no locale, Java cannot open a file whose name is not ASCII.
options=(-Dfile.encoding=UTF-8 -XX:TieredStopAtLevel=1 --enable-native-access=ALL-UNNAMED $unsafe)
for package in java.{lang,io,nio,net,util} java.util.regex java.util.concurrent.{locks,atomic} java.nio.file.spi \\
    sun.nio.{ch,fs} jdk.internal.{misc,vm}; do
    options+=("--add-opens=java.base/\$package=ALL-UNNAMED")
done
NXF_CLI="nextflow \$*" exec java "\${options[@]}" \\
    -cp "\$(dirname "\$(realpath "\$0")")/../$jars/lib/*" nextflow.cli.Launcher "\$@"
LAUNCHER
    chmod +x "$launcher.partial"
    mv "$launcher.partial" "$launcher"
}

installed=$(type -ap nextflow | grep -vxF -m1 "$launcher" || true)
if [[ -n $installed && ! $installed -ef $launcher ]]; then
    ln -sf "$installed" "$launcher"
elif [[ ! -L $launcher || ! -e $launcher ]]; then
    fetch_jars
    write_launcher
fi
