# Praveen Pallegar, "Vowel formants predict place of articulation of following consonant in Kannada".

# Tables 1 and 3. Only the first two accuracies are cross-validated; the SVMs' are on 27 vowels.
models:
  logistic regression: {accuracy: 0.7272, train_accuracy: 0.7627, precision: 0.70, recall: 0.6034, f1: 0.6482}
  GDA: {accuracy: 0.7344, train_accuracy: 0.7696, precision: 0.7333, recall: 0.5690, f1: 0.6408}
  SVM, sigmoid: {accuracy: 0.8148, train_accuracy: 0.7232, precision: 0.8571, recall: 0.60, f1: 0.7059}
  SVM, Gaussian: {accuracy: 0.7037, train_accuracy: 0.7589}
  SVM, polynomial: {accuracy: 0.5926, train_accuracy: 0.6339}
  SVM, linear: {accuracy: 0.7778, train_accuracy: 0.7411, precision: 0.8333, recall: 0.50, f1: 0.6250}
  mixture, unsupervised: {accuracy: 0.5294}
  mixture, semi-supervised: {accuracy: 0.7143}
  network: {accuracy: 0.6149, train_accuracy: 0.7319}

# Accuracy from one formant, in "Backward Feature Selection".
single_formants:
  logistic regression: {f1: 0.5187, f2: 0.5399, f3: 0.7127}
  GDA: {f1: 0.5187, f2: 0.5325, f3: 0.6912}
