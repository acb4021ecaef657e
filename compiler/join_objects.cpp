// Sections of one name and kind go end to end, and the symbols and relocations move with them.
#include "compiler/join_objects.h"

#include <llvm/MC/StringTableBuilder.h>
#include <llvm/Object/ELF.h>

#include <map>

namespace weft {
namespace {

using namespace llvm::ELF;
using llvm::cantFail;
using llvm::StringRef;
using File = llvm::object::ELF64LEFile;

constexpr char kBreakpoint = '\xCC';

template <typename T> StringRef bytesOf(llvm::ArrayRef<T> items) {
    return {reinterpret_cast<const char *>(items.data()), items.size() * sizeof(T)};
}

class Joiner {
public:
    void add(const File &file) {
        const auto headers = cantFail(file.sections());
        std::vector<Place> places(headers.size());
        for (auto [header, place] : llvm::zip_equal(headers, places))
            if (!llvm::is_contained({SHT_NULL, SHT_SYMTAB, SHT_STRTAB, SHT_RELA}, header.sh_type.value()))
                place = addSection(file, header);

        const auto &table = *llvm::find_if(headers, [](const auto &header) { return header.sh_type == SHT_SYMTAB; });
        const StringRef names = cantFail(file.getStringTableForSymtab(table));
        std::vector<Place> targets;
        for (const File::Elf_Sym &symbol : cantFail(file.symbols(&table)))
            targets.push_back(addSymbol(symbol, cantFail(symbol.getName(names)), places));

        for (const File::Elf_Shdr &header : headers) {
            if (header.sh_type != SHT_RELA)
                continue;
            const Place place = places[header.sh_info];
            for (File::Elf_Rela relocation : cantFail(file.relas(header))) {
                const Place target = targets[relocation.getSymbol(/*isMips64EL=*/false)];
                relocation.setSymbol(target.index, /*IsMips64EL=*/false);
                relocation.r_offset += place.offset;
                relocation.r_addend += static_cast<std::int64_t>(target.offset);
                sections[place.index].relocations.push_back(relocation);
            }
        }
        fileHeader = file.getHeader();
    }

    void write(const llvm::StringMap<std::string> &madeLocal, llvm::raw_ostream &out) {
        const size_t localCount = orderSymbols(madeLocal);
        const size_t symbolTable = sections.size(), stringTable = symbolTable + 1;
        addTable(".symtab", SHT_SYMTAB, sizeof(File::Elf_Sym), stringTable, localCount);
        addTable(".strtab", SHT_STRTAB, 0, 0, 0);
        for (size_t index = 0; index < symbolTable; ++index) {
            if (sections[index].relocations.empty())
                continue;
            Section &table =
                addTable(".rela" + sections[index].name, SHT_RELA, sizeof(File::Elf_Rela), symbolTable, index);
            table.header.sh_flags = SHF_INFO_LINK;
            table.contents = bytesOf<File::Elf_Rela>(sections[index].relocations);
        }

        llvm::StringTableBuilder strings(llvm::StringTableBuilder::ELF);
        for (Symbol &symbol : symbols) {
            symbol.entry.st_name = symbol.name.empty() ? 0 : strings.add(symbol.name);
            sections[symbolTable].contents += bytesOf<File::Elf_Sym>(symbol.entry);
        }
        for (Section &section : llvm::drop_begin(sections))
            section.header.sh_name = strings.add(section.name);
        strings.finalizeInOrder();
        llvm::raw_string_ostream text(sections[stringTable].contents);
        strings.write(text);
        fileHeader.e_shstrndx = stringTable;
        layOut(out);
    }

private:
    /// A section of the result and an offset in it, or a symbol of the result and what to add to it.
    struct Place {
        size_t index = 0;
        std::uint64_t offset = 0;
    };
    struct Section {
        std::string name;
        File::Elf_Shdr header{};
        std::string contents;
        std::vector<File::Elf_Rela> relocations;
    };
    struct Symbol {
        StringRef name;
        File::Elf_Sym entry{};
    };

    Place addSection(const File &file, const File::Elf_Shdr &header) {
        const StringRef name = cantFail(file.getSectionName(header));
        const auto [found, isNew] =
            sectionIndices.try_emplace({name, header.sh_type, header.sh_flags, header.sh_entsize}, sections.size());
        if (isNew)
            sections.push_back({name.str(), header});
        Section &section = sections[found->second];
        const std::uint64_t alignment = std::max<std::uint64_t>(header.sh_addralign, 1);
        const std::uint64_t offset = isNew ? 0 : llvm::alignTo(section.header.sh_size, alignment);
        section.header.sh_addralign = std::max<std::uint64_t>(section.header.sh_addralign, alignment);
        section.header.sh_size = offset + header.sh_size;
        if (header.sh_type != SHT_NOBITS) {
            section.contents.resize(offset, header.sh_flags & SHF_EXECINSTR ? kBreakpoint : '\0');
            section.contents += bytesOf(cantFail(file.getSectionContents(header)));
        }
        return {found->second, offset};
    }

    Place addSymbol(File::Elf_Sym entry, StringRef name, llvm::ArrayRef<Place> places) {
        if (entry.isUndefined() && name.empty())
            return {};
        std::uint64_t addend = 0;
        if (entry.isDefined() && !entry.isReserved()) {
            const Place place = places[entry.st_shndx];
            entry.st_shndx = place.index;
            // A section's own symbol stays at its start.
            if (entry.getType() == STT_SECTION)
                addend = place.offset;
            else
                entry.st_value += place.offset;
        }
        size_t index = symbols.size();
        if (entry.isExternal() || entry.getType() == STT_FILE)
            index = symbolIndices.try_emplace({name, entry.isExternal()}, index).first->second;
        if (index == symbols.size())
            symbols.push_back({name, entry});
        else if (entry.isDefined())
            symbols[index].entry = entry;
        return {index, addend};
    }

    /// Puts the local symbols first, as ELF requires, and returns their number.
    size_t orderSymbols(const llvm::StringMap<std::string> &madeLocal) {
        for (auto &[name, entry] : symbols) {
            if (entry.isExternal() && madeLocal.contains(name)) {
                name = madeLocal.at(name);
                entry.setBinding(STB_LOCAL);
                entry.setVisibility(STV_DEFAULT);
            }
        }
        std::vector<Symbol> ordered;
        std::vector<size_t> newIndices(symbols.size());
        const auto append = [&](bool isExternal) {
            for (auto [symbol, newIndex] : llvm::zip_equal(symbols, newIndices)) {
                if (symbol.entry.isExternal() == isExternal) {
                    newIndex = ordered.size();
                    ordered.push_back(symbol);
                }
            }
            return ordered.size();
        };
        const size_t localCount = append(/*isExternal=*/false);
        append(/*isExternal=*/true);
        symbols = std::move(ordered);
        for (Section &section : sections)
            for (File::Elf_Rela &relocation : section.relocations)
                relocation.setSymbol(newIndices[relocation.getSymbol(/*isMips64EL=*/false)], /*IsMips64EL=*/false);
        return localCount;
    }

    Section &addTable(std::string name, unsigned type, size_t entrySize, size_t link, size_t info) {
        Section &section = sections.emplace_back(std::move(name));
        section.header.sh_type = type;
        section.header.sh_entsize = entrySize;
        section.header.sh_addralign = entrySize == 0 ? 1 : 8;
        section.header.sh_link = link;
        section.header.sh_info = info;
        return section;
    }

    /// The file's header, the sections' headers, and then their contents.
    void layOut(llvm::raw_ostream &out) {
        fileHeader.e_shoff = sizeof fileHeader;
        fileHeader.e_shnum = sections.size();
        out << bytesOf<File::Elf_Ehdr>(fileHeader) << bytesOf<File::Elf_Shdr>(sections.front().header);
        const std::uint64_t start = sizeof fileHeader + sections.size() * sizeof(File::Elf_Shdr);
        std::string contents;
        for (Section &section : llvm::drop_begin(sections)) {
            if (section.header.sh_type != SHT_NOBITS) {
                contents.resize(llvm::alignTo(start + contents.size(), section.header.sh_addralign) - start);
                section.header.sh_size = section.contents.size();
            }
            section.header.sh_offset = start + contents.size();
            contents += section.contents;
            out << bytesOf<File::Elf_Shdr>(section.header);
        }
        out << contents;
    }

    File::Elf_Ehdr fileHeader{};
    /// Each list starts with ELF's null entry.
    std::vector<Section> sections{1};
    std::vector<Symbol> symbols{1};
    /// By name, type, flags and size of entry.
    std::map<std::tuple<StringRef, std::uint32_t, std::uint64_t, std::uint64_t>, size_t> sectionIndices;
    /// Of those that every part shares: by name, and whether it is a global symbol or the source file's.
    std::map<std::pair<StringRef, bool>, size_t> symbolIndices;
};

} // namespace

void joinObjects(llvm::ArrayRef<llvm::SmallString<0>> parts, const llvm::StringMap<std::string> &madeLocal,
                 llvm::raw_ostream &out) {
    Joiner joiner;
    for (const StringRef part : parts)
        joiner.add(cantFail(File::create(part)));
    joiner.write(madeLocal, out);
}

} // namespace weft
