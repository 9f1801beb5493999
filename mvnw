#!/bin/sh
# Runs the mvn on the PATH if it is 3.8 or later, and otherwise a pinned Maven from Apache's archive.
set -eu
version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978

if mvn --batch-mode --version 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
  exec mvn "$@"
fi

home="$HOME/.m2/wrapper/apache-maven-$version"
if [ ! -d "$home" ]; then
  url="${MVNW_ARCHIVE:-https://archive.apache.org/dist/maven/maven-3/$version/binaries}/apache-maven-$version-bin.tar.gz"
  mkdir -p "$HOME/.m2/wrapper"
  partial=$(mktemp -d "$home.XXXXXX")
  trap 'rm -rf "$partial"' EXIT
  echo "Downloading $url" >&2
  if command -v curl >/dev/null; then curl -fsSL "$url"; else wget -qO- "$url"; fi >"$partial/maven.tar.gz"
  actual=$(if command -v sha512sum >/dev/null; then sha512sum; else shasum -a 512; fi <"$partial/maven.tar.gz")
  if [ "${actual%% *}" != "$sha512" ]; then
    echo "The download does not have the expected SHA-512 checksum." >&2
    exit 1
  fi
  tar -xzf "$partial/maven.tar.gz" -C "$partial"
  mv "$partial/apache-maven-$version" "$home"
  rm -rf "$partial"
fi
exec "$home/bin/mvn" "$@"
