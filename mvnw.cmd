@echo off
rem Runs the mvn on the PATH if it is 3.8 or later, and otherwise a pinned Maven from Apache's archive.
setlocal
set "VERSION=3.9.11"
set "SHA512=03e2d65d4483a3396980629f260e25cac0d8b6f7f2791e4dc20bc83f9514db8d0f05b0479e699a5f34679250c49c8e52e961262ded468a20de0be254d8207076"
set "MVN=mvn"

call mvn --batch-mode --version 2>nul | findstr /r /c:"Apache Maven 3\.[89]\." /c:"Apache Maven 3\.[1-9][0-9]\." /c:"Apache Maven [4-9]\." >nul && goto run

set "WRAPPER=%USERPROFILE%\.m2\wrapper"
set "MVN=%WRAPPER%\apache-maven-%VERSION%\bin\mvn.cmd"
if exist "%MVN%" goto run
powershell -NoProfile -Command ^
  "$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue'; $zip = Join-Path $env:TEMP 'terse-maven.zip';" ^
  "Invoke-WebRequest 'https://archive.apache.org/dist/maven/maven-3/%VERSION%/binaries/apache-maven-%VERSION%-bin.zip' -OutFile $zip;" ^
  "if ((Get-FileHash $zip -Algorithm SHA512).Hash -ne $env:SHA512) { throw 'The download does not have the expected SHA-512 checksum.' };" ^
  "Expand-Archive $zip $env:WRAPPER -Force; Remove-Item $zip"
if errorlevel 1 exit /b 1

:run
call "%MVN%" %*
exit /b %errorlevel%
