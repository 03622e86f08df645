# A script that writes built_in_files.cpp, of the `files` in `folder`.

set(entries "")
foreach(name ${files})
  file(READ ${folder}/${name} bytes HEX)
  file(SIZE ${folder}/${name} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "  files[\"${name}\"].assign(\"${bytes}\", ${size});\n")
endforeach()
file(WRITE built_in_files.cpp "#include \"hosts/plugin/core/built_in_files.hpp\"

std::map<std::string, std::string> animac::built_in_files() {
  std::map<std::string, std::string> files;
${entries}  return files;
}
")
