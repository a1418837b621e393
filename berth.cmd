@echo off
rem Runs Berth from a clone, on Windows. It builds the jar if there is none; after a change, run: mvn -Dquick -DskipTests package
setlocal
set "berth_jar=%~dp0app\target\berth.jar"
if not exist "%berth_jar%" (
  echo berth: building... 1>&2
  call mvn -B -q -f "%~dp0pom.xml" -Dquick -Dmaven.test.skip package 1>&2 || exit /b 2
)
set "berth_java=java"
if defined JAVA_HOME set "berth_java=%JAVA_HOME%\bin\java"
set "berth_kind=command"
if "%~1"=="" set "berth_kind=console"
if "%~1"=="open" set "berth_kind=console"
"%berth_java%" "@%~dp0app\%berth_kind%.options" -jar "%berth_jar%" %*
exit /b %errorlevel%
