# Completion for fish. The program itself says what may come next.

function __animac_complete
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    set -l program (string replace --regex '^~' -- $HOME $words[1])
    type --query $program; and $program --complete $words[2..] "$typed" 2>/dev/null
end

complete --command animac --no-files --arguments '(__animac_complete)[2..]'
complete --command animac --force-files --condition 'contains files (__animac_complete)[1]'
