#include "compiler/files.h"

namespace weft {
namespace {

namespace vfs = llvm::vfs;

/// LLVM's overlay will not do: its in-memory layer would hide a real folder, and it needs a working folder to exist.
class FilesInMemory : public vfs::ProxyFileSystem {
public:
    explicit FilesInMemory(const llvm::StringMap<std::string> &texts) : ProxyFileSystem(vfs::getRealFileSystem()) {
        const llvm::ErrorOr<std::string> folder = getCurrentWorkingDirectory();
        std::ignore = memory.setCurrentWorkingDirectory(folder ? *folder : "/");
        for (const auto &[path, text] : texts)
            memory.addFile(path, /*ModificationTime=*/0, llvm::MemoryBuffer::getMemBuffer(text, path));
    }

    llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
        const llvm::ErrorOr<vfs::Status> inMemory = memory.status(path), onDisk = ProxyFileSystem::status(path);
        return inMemory && (inMemory->isRegularFile() || !onDisk) ? inMemory : onDisk;
    }

    bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
        auto file = memory.openFileForRead(path);
        return file ? std::move(file) : ProxyFileSystem::openFileForRead(path);
    }

private:
    vfs::InMemoryFileSystem memory;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> fileSystemWith(const llvm::StringMap<std::string> &texts) {
    if (texts.empty())
        return vfs::getRealFileSystem();
    return llvm::makeIntrusiveRefCnt<FilesInMemory>(texts);
}

} // namespace weft
