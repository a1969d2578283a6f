"""Batched orthogonal matching pursuit in PyTorch, with half-precision products: a GPU peer."""

import torch
from problems import Matrix

BATCH = 8192


class Pursuit:
    """Atoms of unit length on a device."""

    def __init__(self, atoms: Matrix, device: str) -> None:
        self.atoms = torch.from_numpy(atoms).to(device)
        # Tensor cores are fastest on multiples of 8.
        self.padding = (0, -atoms.shape[1] % 8)
        self.halves = torch.nn.functional.pad(
            self.atoms.half(), (*self.padding, 0, -len(atoms) % 8)
        )

    def close(self) -> None:
        """Leave the device's memory to others."""
        del self.atoms, self.halves
        torch.cuda.empty_cache()

    def solve(self, signals: Matrix, terms: int) -> list[torch.Tensor]:
        """Go from host memory to host memory. Return each signal's atoms, weights and error."""
        batches = torch.from_numpy(signals).split(BATCH)
        parts = [self.solve_batch(y.to(self.atoms.device), terms) for y in batches]
        return [torch.cat(values).cpu() for values in zip(*parts, strict=True)]

    def solve_batch(self, y: torch.Tensor, terms: int) -> tuple[torch.Tensor, ...]:
        residuals, chosen = y, []
        for _ in range(terms):
            estimates = torch.nn.functional.pad(residuals.half(), self.padding) @ self.halves.T
            chosen.append(estimates.abs_().argmax(1))
            support = torch.stack(chosen, 1)
            block = self.atoms[support]
            weights = torch.linalg.solve_ex(block @ block.mT, block @ y[:, :, None])[0]
            residuals = y - (weights.mT @ block)[:, 0]
        return support, weights[:, :, 0], (residuals * residuals).sum(1)
