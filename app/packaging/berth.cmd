@echo off
rem Runs Berth on the Java that lies beside it.
setlocal
for %%F in ("%~dp0..") do set "berth_folder=%%~fF"
set "berth_kind=%berth_folder%\lib\command"
if "%~1"=="" set "berth_kind=%berth_folder%\lib\console"
if "%~1"=="open" set "berth_kind=%berth_folder%\lib\console"
set berth_cache=
if exist "%berth_kind%.aot" set berth_cache="-XX:AOTCache=%berth_kind%.aot"
"%berth_folder%\runtime\bin\java.exe" "@%berth_kind%.options" %berth_cache% -jar "%berth_folder%\lib\berth.jar" %*
exit /b %errorlevel%
