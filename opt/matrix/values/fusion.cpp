#include "opt/matrix/values/fusion.h"

namespace weft::matrix {
namespace {

using namespace llvm;

/// Masks have no form in memory.
bool canBeKept(const Node &node) {
    return node.kind >= Node::Map && !node.element->isIntegerTy(1);
}

/// The elements that a kernel goes over.
BlockShape domainOf(const Node &kernel) {
    return kernel.kind == Node::Reduce ? kernel.operands[0]->shape : kernel.shape;
}

bool isTileProduct(const Node &node) {
    return node.kind == Node::Product && node.usesTiles;
}

class Fuser {
public:
    Fuser(Graph &graph, const Target &target) : graph(graph), target(target) {}

    void fuse() {
        for (Node *write : graph.writes)
            write->users = 1;
        for (Node &node : reverse(graph.nodes))
            if (node.users != 0)
                for (Node *operand : node.operands)
                    ++operand->users;
        for (Node &node : graph.nodes)
            if (node.users != 0)
                markFixedRoots(node);
        do {
            changed = false;
            keepSharedNodes();
            separateProducts();
        } while (changed);
    }

private:
    void keep(Node &node) { changed |= !std::exchange(node.isRoot, true); }

    static void markFixedRoots(Node &node) {
        node.isRoot = node.kind > Node::Map && !node.isInRegisterBlocks();
        // Products in tiles that continue one another's sum do so in one place.
        if (Node *sum = isTileProduct(node) ? node.operands[0] : nullptr; sum && isTileProduct(*sum) && sum->users == 1)
            sum->isRoot = false;
        if (node.kind == Node::Reduce && node.operands[0]->weight >= Node::kHeavy)
            node.operands[0]->isRoot = true;
    }

    /// Keeps what would otherwise be computed more than once: by several kernels, or for each row or column of one.
    void keepSharedNodes() {
        // The one kernel that needs each node, or null for several.
        DenseMap<const Node *, const Node *> kernels;
        for (Node &node : reverse(graph.nodes)) {
            if (node.users == 0)
                continue;
            const Node *kernel = kernels.lookup(&node);
            if (canBeKept(node) &&
                (kernel ? (node.isHeavyMap() || node.isInRegisterBlocks()) && node.shape != domainOf(*kernel)
                        : !node.isLight()))
                keep(node);
            if (node.isRoot)
                kernel = &node;
            for (const Node *operand : node.operands)
                if (const auto [entry, isNew] = kernels.try_emplace(operand, kernel); entry->second != kernel)
                    entry->second = nullptr;
        }
    }

    /// The registers hold one block of sums, so a kernel has one product, or a chain that adds to one sum.
    void separateProducts() {
        DenseMap<const Node *, Node *> products;
        const auto productIn = [&](const Node *node) { return node->isRoot ? nullptr : products.lookup(node); };
        for (Node &node : graph.nodes) {
            if (node.users == 0 || isTileProduct(node))
                continue;
            Node *own = node.isInRegisterBlocks() ? &node : nullptr;
            for (const Node *operand : node.operands)
                if (Node *product = productIn(operand); product && (!own || own->number < product->number))
                    own = product;
            for (Node *operand : node.operands) {
                Node *product = productIn(operand);
                const bool isChain = own == &node && product == operand && product->users == 1 &&
                                     product->kind == Node::Product && product->productKind == node.productKind;
                if (product && product != own && !isChain)
                    keep(canBeKept(*operand) ? *operand : *product);
            }
            // A vector of sums would fill only a part of the gang.
            if (own && node.needsGang() && target.width > target.integerVectorBits() / 32)
                keep(*own);
            products[&node] = own;
        }
    }

    Graph &graph;
    const Target &target;
    bool changed = false;
};

} // namespace

void fuse(Graph &graph, const Target &target) {
    Fuser(graph, target).fuse();
}

} // namespace weft::matrix
