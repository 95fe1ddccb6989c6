#compdef repnet
# Completes repnet's commands and options from its own --help, and otherwise file names.
if ((CURRENT == 2)); then
  compadd -- $($words[1] --help 2>/dev/null | sed -n '/^Subcommands:/,$s/^  \([a-z][a-z-]*\) .*/\1/p')
elif [[ $PREFIX == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  \(-[a-z],\)\?\(--[a-z-]*\).*/\2/p')
else
  _files
fi
