"""From English constituents to dependency trees. Imports the trees and English words of syntax."""
