"""Water and air: buoyancy, drag, lift and added mass."""
