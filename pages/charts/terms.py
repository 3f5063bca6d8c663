"""What each term on a chart means, in one sentence. The browser shows it on hover, focus or tap."""

# The layers that a legend can hide, by their name in `hide=`.
LAYERS = {
    "training": "The rows that the model is fitted to.",
    "test": "Rows that were kept from the model, to see how it does on new ones.",
    "fit": "What the model predicts at each place.",
    "polynomial": "The polynomial that passes closest to the training rows.",
    "knn": "The prediction from the k nearest training rows.",
    "ties": "Where the neighbours' vote is level, so that y_tie decides.",
    "margins": "The edges of the empty band that the SVM makes as wide as it can.",
    "support": "The rows on or inside the margin, which alone decide the boundary; larger rings count more.",
    "optimum": "The line with the widest margin, which the SVM finds.",
    "truth": "The best possible prediction, known because these rows were generated from it.",
    "earlier": "The same model fitted to earlier samples: the more these differ, the higher its variance.",
    "pinned": "The fit that you pinned, to compare with the present one.",
    "training_error": "How wrong the model is on the rows that it was fitted to.",
    "test_error": "How wrong the model is on rows that it has never seen.",
    "true_error": "The error that endless new rows would show, known because these rows were generated.",
    "bayes_error": "The least error that any model could have, because the noise cannot be predicted.",
    "leave_one_out": (
        "How wrong the model is on each training row when it is fitted to all the others. Scaling and filled "
        "gaps stay as they are."
    ),
    "cross_validated": "How wrong the model is on each fold of the rows when it is fitted to the others.",
    "one_standard_error": "The simplest model whose error is within the uncertainty of the least one.",
    "baseline": "The error of ignoring the features and always guessing the commonest class.",
    "support_count": "How many rows are support vectors.",
    "verdict": "The picture in one sentence, judged on rows that the model was not fitted to.",
}
TERMS = LAYERS | {
    "separable": "Whether a straight boundary can have every row of each class on its own side.",
    "margin": "The distance from the boundary to each edge of its band, which is 1 / ‖w‖.",
    "violated": "The rows on your line or on its wrong side.",
    "weights": "How many numbers are fitted for each class: one per product of features, and a constant.",
    "regions": "Each place has the colour of the class that the model predicts there.",
    "slice": "Only two features vary here, and the others stay at their training medians.",
    "projection": "The rows seen along the two directions in which the standardised features vary most, with "
    "the model's predictions on that plane.",
    "scores": "Least squares gives each class a score, and predicts the class whose score is highest.",
    "decision_values": "Each training row's f(x): its sign is the prediction, and ±1 are the margins.",
    "bias": "How far the average fit is from the truth, squared.",
    "variance": "How much the fits differ from one sample to the next.",
    "noise": "The part of the error that no model can remove.",
    "measured_error": "The mean squared error of the fits on targets that they have not seen.",
}
