@echo off
rem Runs the core's tests. Its status is 1 if any fails.
cd /d "%~dp0"
set status=0
for %%t in (test_*.exe) do call :run %%t
exit /b %status%

:run
echo %1
.\%1
if not "%errorlevel%"=="0" set status=1
exit /b
