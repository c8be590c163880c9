"""Cables: rods of rigid capsules that stretch, bend and twist."""
