#compdef animac
# Completion for zsh. The program itself says what may come next.

local -a lines whole partial
local line word help status_=1
lines=("${(@f)$(${~${(Q)words[1]}} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")

for line in $lines[2,-1]; do
  word=${line%%$'\t'*} help=${line#*$'\t'}
  if [[ $word == *[.=] ]]; then
    partial+=("${word//:/\\:}${help:+:$help}")
  else
    whole+=("${word//:/\\:}${help:+:$help}")
  fi
done
_describe word whole -- partial -S '' && status_=0

if [[ $lines[1] == files ]]; then
  compset -P 1 '--*='
  _files && status_=0
fi
return status_
