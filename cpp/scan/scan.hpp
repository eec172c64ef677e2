// A Scan reduces rows to a small state. Scans of disjoint rows merge, in any order, into the state
// of one scan of all the rows. Threads, batches and distributed workers all rely on this.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "base/archive.hpp"
#include "base/parallel.hpp"
#include "scan/row_set.hpp"
#include "table/block.hpp"

namespace iboss {

class Scan {
 public:
  virtual ~Scan() = default;

  // The covariate count that the scan requires, or 0 for any.
  virtual int column_count() const = 0;
  virtual AccessMode access_mode() const { return AccessMode::tiled; }
  // The approximate operation count per row, excluding the read. It determines the worker count.
  virtual double row_cost() const { return column_count(); }

  // Returns a scan with the same settings and no rows.
  virtual std::unique_ptr<Scan> clone_empty() const = 0;
  // A tiled block always has a usable row.
  virtual void update(Block& block) = 0;
  // Called after the last update of a pass.
  virtual void finish() {}
  // `other` is a clone that has scanned other rows. Its state afterward is unspecified.
  virtual void merge(Scan& other) = 0;

  // Appends the rows that may still be selected, so that a streaming source can cache their values.
  virtual void append_candidate_rows(RowIndices&) const {}

  virtual void serialize(Archive& archive) = 0;
};

// Runs all scans in one pass over tables with the same columns. Returns the usable row count.
std::int64_t run_pass(TableViews tables, std::span<Scan* const> scans, int thread_count);

struct SubsetJob {
  std::span<const std::int64_t> offsets;  // ascending
  std::vector<Scan*> scans;
};

// Runs one pass in which each subset of the table's rows, such as a stratum, has its own scans.
void run_subset_pass(const TableView& table, std::span<const SubsetJob> jobs, int thread_count);

// Calls visit(block, worker) on every block, then finish(worker). Returns the usable row count.
std::int64_t for_each_block(TableViews tables, AccessMode access_mode, Workers workers,
                            const std::function<void(Block&, int)>& visit,
                            const std::function<void(int)>& finish = {});

// Casts `other` to the type of `scan`, or throws if the two cannot be merged.
template <class ScanType>
ScanType& cast_for_merge(const ScanType& scan, Scan& other) {
  ScanType* match = dynamic_cast<ScanType*>(&other);
  require(match && match != &scan && match->column_count() == scan.column_count(),
          "other must be a different scan with the same type and column count");
  return *match;
}

}  // namespace iboss
