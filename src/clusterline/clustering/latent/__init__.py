"""The machinery of mixtures: latent classes of numbers and categories, fitted by EM."""
